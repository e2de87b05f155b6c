; Two kernels for llc. Typed pointers, so that LLVM 14 reads it too.
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; out[i] = (in[i] + in[i + step]) / 2
define internal void @average(float* %out, float* %in, i32 %step) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %j = add i32 %i, %step
  %here = getelementptr float, float* %in, i32 %i
  %next = getelementptr float, float* %in, i32 %j
  %a = load float, float* %here
  %b = load float, float* %next
  %sum = fadd float %a, %b
  %mean = fmul float %sum, 0.5
  %to = getelementptr float, float* %out, i32 %i
  store float %mean, float* %to
  ret void
}

define ptx_kernel void @blur_x(float* %out, float* %in) {
  call void @average(float* %out, float* %in, i32 1)
  ret void
}

define ptx_kernel void @blur_y(float* %out, float* %in, i32 %width) {
  call void @average(float* %out, float* %in, i32 %width)
  ret void
}
