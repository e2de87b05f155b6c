# The readers of binaries, on files that are put together here.
$ . "$ROOT/tests/cli/prelude.sh"; . "$ROOT/tests/cli/forge.sh"
$ images() { ptxpost list --format json "$@" | jq -c '.modules[] | [.file, .member, .image, .kind, .arch, .toolkit, .kernels[].name]'; }

# A file is known by its content. Zeros may lie between the fatbins of a host file.
$ { cubin 80 124 a; ptx 8.4 80 a; } | fatbin >a.fatbin
$ { cubin 90a 124 b; } | fatbin >b.fatbin
$ { cat a.fatbin; le 5000 0; cat b.fatbin; le 3 0; } >both
$ object both >x86.ptx; object b.fatbin 183 >arm.o; cubin 86 118 c | tail -c +65 >c.bin
$ images a.fatbin x86.ptx arm.o c.bin
["a.fatbin",null,1,"machine","sm_80","12.4","a"]
["a.fatbin",null,2,"ptx","sm_80",null,"a"]
["x86.ptx",null,1,"machine","sm_80","12.4","a"]
["x86.ptx",null,2,"ptx","sm_80",null,"a"]
["x86.ptx",null,3,"machine","sm_90a","12.4","b"]
["arm.o",null,1,"machine","sm_90a","12.4","b"]
["c.bin",null,1,"machine","sm_86","11.8","c"]

# On standard input, from a pipe or a file.
$ cat arm.o | images; images --stdin-name k.o <arm.o
["<stdin>",null,1,"machine","sm_90a","12.4","b"]
["k.o",null,1,"machine","sm_90a","12.4","b"]

# One writer may fill several pipes in turn.
$ mkfifo p1 p2; { many 40000 >p1; cat arm.o >p2; } &
$ ptxpost check --driver 550 p1 p2; wait
ptxpost: checked 40001 kernels in 1 PTX module and 1 cubin of 2 files: 0 errors, 0 warnings

# Archives: GNU with long names, BSD, thin, and thin with an archive inside. Other members are passed over.
$ echo 'a-name-of-more-than-15-bytes.o/' >long; echo text >note; { printf 'bsd.o\0\0\0'; cat arm.o; } >bsd
$ { echo '!<arch>'; member / note; member // long; member note/ note; member /0 arm.o; member k.o/ x86.ptx; member '#1/8' bsd; } >libx.a
$ images libx.a
["libx.a","a-name-of-more-than-15-bytes.o",1,"machine","sm_90a","12.4","b"]
["libx.a","k.o",1,"machine","sm_80","12.4","a"]
["libx.a","k.o",2,"ptx","sm_80",null,"a"]
["libx.a","k.o",3,"machine","sm_90a","12.4","b"]
["libx.a","bsd.o",1,"machine","sm_90a","12.4","b"]
$ mkdir thin; printf '../arm.o/\n../one.a/\n' >long; { echo '!<arch>'; member k.o/ arm.o; } >one.a
$ { echo '!<thin>'; member // long; THIN=1 member /0 arm.o; THIN=1 member /10:8 arm.o; } >thin/libt.a; unset THIN
$ images thin/libt.a
["thin/libt.a","../arm.o",1,"machine","sm_90a","12.4","b"]
["thin/libt.a","../one.a",1,"machine","sm_90a","12.4","b"]
$ rm one.a; ptxpost list thin/libt.a
ptxpost: cannot read 'thin/../one.a': No such file or directory
[2]

# Compressed images. A finding names the member, the image and the line.
$ module '.maxnreg 0' >bad.txt; size=$(size_of bad.txt); zstd_frame bad.txt >z; lz4_block bad.txt >l
$ { entry 1 90 z 0x8000 $size; entry 1 90 l 0x2000 $size; } | fatbin >packed; object packed >k.o
$ { echo '!<arch>'; member k.o/ k.o; } >libk.a; brief check libk.a
libk.a(k.o)[1 sm_90]:4:1: error: kernel 'k': .maxnreg cannot be 0 [invalid-value]
libk.a(k.o)[2 sm_90]:4:1: error: kernel 'k': .maxnreg cannot be 0 [invalid-value]
[1]

# Clang's offload objects. Code for other vendors is passed over.
$ module >k.txt; { offload 5 nvptx64-nvidia-cuda sm_90 k.txt; offload 1 amdgcn-amd-amdhsa gfx90a note; offload 1 nvptx64 sm_86 c.bin; } >off
$ elf 62 1 0 .llvm.offloading,0x6fff4c0b,0,0,off >off.o; images off.o
["off.o",null,1,"ptx","sm_90",null,"k"]
["off.o",null,2,"machine","sm_86","11.8","c"]

# What cannot be read is said to be that, and never passes.
$ elf 62 1 0 >host.o; ptxpost check host.o
ptxpost: no device code was found in 'host.o'
ptxpost: checked 0 kernels in 0 files: 0 errors, 0 warnings; 1 file not checked
[2]
$ brief check host.o a.fatbin
ptxpost: no device code was found in 'host.o'
$ entry 8 80 note | fatbin >ir; brief check ir
ptxpost: 'ir[1 sm_80]' is LTO IR, which becomes PTX or machine code only when it is device-linked; give the linked file
[2]
$ entry 77 80 note | fatbin >odd; brief check odd a.fatbin
ptxpost: 'odd[1 sm_80]' is an image of a kind that is not known
[2]
$ offload 2 nvptx64 sm_80 note >ir; brief check ir
ptxpost: 'ir[1 sm_80]' is LTO IR, which becomes PTX or machine code only when it is device-linked; give the linked file
[2]
$ elf 62 1 0 .gnu.lto_.asm.1,1,0,0,note >lto.o; printf 'BC\300\336 __cudaRegisterFatBinary' >bc.o
$ { echo '!<arch>'; member bc.o/ bc.o; member k.o/ x86.ptx; } >liblto.a; brief check lto.o liblto.a
ptxpost: 'lto.o' was built with -flto, which hides any device code until it is linked; give the linked file
ptxpost: 'liblto.a(bc.o)' was built with -flto, which hides any device code until it is linked; give the linked file
[2]
$ printf 'MZ\220' >k.dll; brief check k.dll
ptxpost: cannot read 'k.dll': it is a Windows program or DLL; give the fatbins or cubins in it
[2]
$ { printf '\177ELF\1'; le 80 0; } >elf32; brief check elf32
ptxpost: cannot read 'elf32': it is a 32-bit or big-endian ELF file
[2]

# Damaged and lying files.
$ for file in a.fatbin x86.ptx libx.a off; do head -c 100 $file >cut; brief check cut; done
ptxpost: 'cut' is damaged: a fatbin is cut short
ptxpost: 'cut' is damaged: its section table is cut short
ptxpost: 'cut' is damaged: a member's header is cut short
ptxpost: 'cut' is damaged: an offload binary is cut short
[2]
$ { cat a.fatbin; echo more than sixteen bytes; } >lie; brief check lie
ptxpost: 'lie' is damaged: no fatbin begins at offset 861
[2]
$ entry 1 90 z 0x8000 $((size + 1)) | fatbin >lie; brief check lie
ptxpost: 'lie[1 sm_90]' is damaged: its zstd data does not give the 70 bytes that its header states
[2]
$ entry 1 90 l 0x2000 $((size - 1)) | fatbin >lie; brief check lie
ptxpost: 'lie[1 sm_90]' is damaged: its LZ4 data does not give the 68 bytes that its header states
[2]
$ entry 1 90 z 0x8000 $((1 << 40)) | fatbin >bomb; brief check bomb
ptxpost: 'bomb' is refused as a decompression bomb: 78 bytes of it would grow past 256 MiB
[2]
$ for i in 1 2 3; do entry 1 90 z 0x8000 $((100 << 20)); done | fatbin >bomb; brief check bomb
ptxpost: 'bomb' is refused as a decompression bomb: 234 bytes of it would grow past 256 MiB
[2]
$ repeat 4000000 x >big; entry 1 90 big 0x8000 $((600 << 20)) | fatbin >bomb; brief check bomb
ptxpost: 'bomb[1 sm_90]' is too large: a part of it would take 600 MiB of memory, and the limit is 512
[2]

# One bad image leaves no verdict on the whole, and the others are still checked.
$ { entry 2 80 k.txt; ptx 8.0 90 k; } | fatbin >lie; ptxpost check --arch sm_75 lie
ptxpost: 'lie[1 sm_80]' is damaged: its ELF header is cut short
ptxpost: checked 1 kernel in 1 PTX module and 0 cubins of 0 files: 0 errors, 0 warnings; 1 file not checked
[2]

# A folder means its *.ptx, less CMake's probes. With none, what is there instead is named.
$ mkdir -p b/CMakeFiles/3.28.3/CompilerIdCUDA b/CMakeFiles/3d.dir b/CMakeFiles/CMakeScratch
$ for probe in 3.28.3/CompilerIdCUDA CMakeScratch; do cp k.txt b/CMakeFiles/$probe/id.ptx; cp arm.o b/CMakeFiles/$probe; done
$ cp arm.o b/CMakeFiles/3d.dir/k.cu.o; cp libx.a host.o b; { echo //; module; } >b/llc.s; echo .text >b/x86.s
$ ptxpost check b
ptxpost: there is no .ptx file in 'b'
ptxpost: a folder means its *.ptx; name these binaries, which have device code: b/CMakeFiles/3d.dir/k.cu.o, b/libx.a
ptxpost: a folder means its *.ptx; name these .s files, which hold PTX: b/llc.s
[2]
$ cp k.txt b/CMakeFiles/3d.dir/k.ptx; ptxpost check b
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
