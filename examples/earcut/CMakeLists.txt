cmake_minimum_required(VERSION 3.20)
project(triangulate CXX)

find_package(jsvm REQUIRED)
jsvm_add_library(triangles triangles.js)

add_executable(triangulate ../../c_harness/triangulate.cpp)
target_compile_features(triangulate PRIVATE cxx_std_17)
target_link_libraries(triangulate PRIVATE triangles)
