# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(fieldcheck_examples C)

find_package(fieldcheck 0.1 REQUIRED)

add_executable(dynamics dynamics.c)
target_link_libraries(dynamics fieldcheck::fieldcheck m)

add_executable(halo halo.c)
target_link_libraries(halo fieldcheck::static m)
