---Whether a scenario may ask what a version of the catalogue added to it, or the run is pinned to an earlier one.
---@param t Context
---@param version integer
---@return boolean
return function(t, version)
  return (t.job.catalogue or version) >= version
end
