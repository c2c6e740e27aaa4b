# On its own, because it starts MPI in the test's process.
scree_test(api_test SOURCES run_test.cpp LIBRARIES scree::scree GTest::gmock)
