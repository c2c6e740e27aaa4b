file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *_test.cpp)
scree_test(verification_test
  SOURCES ${sources}
  LIBRARIES scree_test_program fmt::fmt GTest::gmock_main
)
