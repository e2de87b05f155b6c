cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80 86 90 CACHE STRING "GPU architectures")
project(kernels CUDA)

set(CMAKE_CUDA_COMPILER_LAUNCHER ptxpost wrap -p ${PROJECT_SOURCE_DIR}/policy.json --)

add_library(kernels SHARED kernels.cu callee.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
