# Applies policy.json in every CUDA compile:
#   cmake -G Ninja -B build && cmake --build build
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "GPU architectures")
project(dsp CUDA)

find_program(PTXPOST ptxpost REQUIRED)
set(CMAKE_CUDA_COMPILER_LAUNCHER ${PTXPOST} wrap -p ${PROJECT_SOURCE_DIR}/policy.json --)

add_library(dsp saxpy.cu fir.cu)
