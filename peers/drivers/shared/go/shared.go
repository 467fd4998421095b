// Package shared has what the drivers and the fixture servers of both Go SDKs use.
package shared

import (
	"bytes"
	"encoding/json"
	"runtime/debug"
	"strings"
)

// Version is that of a module which this program was built with.
func Version(module string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == module {
				return strings.TrimPrefix(dependency.Version, "v")
			}
		}
	}
	return "unknown"
}

// Convert makes an SDK's type of any value that has the same JSON. Numbers keep all their digits.
func Convert[T any](value any) (*T, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	converted := new(T)
	return converted, decoder.Decode(converted)
}

// Must is for what can only fail through a mistake in these programs.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
