find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(core_tests ${sources})
compile_by_folder(core_tests)
target_include_directories(core_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(core_tests SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_definitions(core_tests PRIVATE $<TARGET_PROPERTY:densketch,COMPILE_DEFINITIONS>)
target_link_libraries(core_tests PRIVATE densketch hwy::hwy GTest::gtest_main)
# The tests are slow, obvious code, and build far sooner unoptimised.
target_compile_options(core_tests PRIVATE -O1)
add_test(NAME core_tests COMMAND core_tests)
