cmake_minimum_required(VERSION 3.25)
project(library_user LANGUAGES CXX)

find_package(isolens 0.1 REQUIRED)
add_executable(library_user main.cpp)
target_link_libraries(library_user PRIVATE isolens::kernels)
