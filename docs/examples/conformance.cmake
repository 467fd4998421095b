# include() this after enable_testing(), in a project that builds the target my-server.
find_program(MCPSPAR mcpspar REQUIRED)

set(shard_count 2)
set(shards "")
foreach(index RANGE 1 ${shard_count})
  list(APPEND shards conformance/shard-${index})
  add_test(NAME conformance.shard-${index}
    COMMAND "${MCPSPAR}" server --catalogue 2 --shard ${index}/${shard_count}
      --out conformance/shard-${index} -- $<TARGET_FILE:my-server>)
  # Asking for a test below runs the shards first, so it never reads those of an earlier build.
  set_tests_properties(conformance.shard-${index} PROPERTIES FIXTURES_SETUP conformance)
endforeach()

add_test(NAME conformance.gate COMMAND "${MCPSPAR}" gate ${shards} --min-coverage must=90)
set_tests_properties(conformance.gate PROPERTIES FIXTURES_REQUIRED conformance)

# A fixture's cleanup runs even after a shard has failed, which is when the report is wanted.
add_test(NAME conformance.report COMMAND "${MCPSPAR}" report ${shards} --out conformance/reports)
set_tests_properties(conformance.report PROPERTIES FIXTURES_CLEANUP conformance)
