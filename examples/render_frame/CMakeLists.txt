cmake_minimum_required(VERSION 3.25)
project(render_frame LANGUAGES CXX)

find_package(Spindrift REQUIRED)

add_executable(render_frame main.cpp)
target_link_libraries(render_frame PRIVATE Spindrift::spindrift)
