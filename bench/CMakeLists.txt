add_executable(histogram_limit histogram_limit.cpp)
target_include_directories(histogram_limit SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_link_libraries(histogram_limit PRIVATE densketch)

add_executable(literal_series literal_series.cpp)
target_include_directories(literal_series PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(literal_series PRIVATE densketch)
