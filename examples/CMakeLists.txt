add_executable(example_density density.cpp)
target_link_libraries(example_density PRIVATE densketch::densketch)
