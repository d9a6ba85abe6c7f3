# A user's project, built against the installed library.
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES CXX)

find_package(densketch REQUIRED)
add_executable(density ../../examples/density.cpp)
target_link_libraries(density PRIVATE densketch::densketch)
