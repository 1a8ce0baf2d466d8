cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(isolens 0.1 REQUIRED)
add_executable(fit_radius ../../../docs/examples/fit_radius.cpp)
target_link_libraries(fit_radius PRIVATE isolens::kernels)
