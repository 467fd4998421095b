module mcpspar/shared

go 1.26
