# needs: ptxas
# What check says of setmaxnreg and a cap, beside what ptxas does.
$ . "$ROOT/tests/cli/prelude.sh"
$ wgmma() { echo "wgmma.mma_async.sync.aligned.m64n$((2 * $1))k16.f32.f16.f16 {$(seq -s , -f '%%r%g' "$1")}, d, d, 1, 1, 1, 0, 0;"; }
$ both() {
>   header 8.0 "${TARGET:-sm_90a}" '.address_size 64' '.section .debug_info {}' '.section .debug_abbrev {}' \
>     ".entry k() $1 { .reg .b32 %r<129>; .reg .b64 d; setmaxnreg.${2%=*}.sync.aligned.u32 ${2#*=}; $3 }" >m.ptx
>   said=$(ptxpost check m.ptx 2>&1 | sed -n 's/^m.ptx.*\[\(.*\)\]$/\1/p')
>   ptxas -arch=sm_90a m.ptx -o m.cubin >log 2>&1 && did=kept || did=refused
>   ! grep -q "'setmaxnreg' ignored" log || did=dropped
>   echo "$did:" ${said:-nothing}
> }
$ both '.maxntid 384' inc=232
dropped: setmaxnreg-dropped
$ both '.maxntid 384 .minnctapersm 1' inc=232
kept: nothing
$ both '.maxnreg 168' inc=232
kept: nothing
$ TARGET='sm_90a, debug' both '.maxnreg 168' inc=232
dropped: setmaxnreg-dropped

# A thread bound alone will do where one instruction leaves no room for a second block.
$ both '.maxntid 384' inc=232 "$(wgmma 48)"
dropped: setmaxnreg-dropped
$ both '.maxntid 384' inc=232 "$(wgmma 56)"
kept: nothing

# An instruction has to fit the cap, and not only the count that setmaxnreg.inc asks for.
$ both '.maxntid 512 .minnctapersm 1' inc=160 "$(wgmma 128)"
refused: cap-too-low
$ both '.maxntid 512 .minnctapersm 1' inc=160 "$(wgmma 96)"
kept: nothing

$ both '.maxnreg 60' dec=64
refused: invalid-value
$ both '.maxnreg 64' dec=64
kept: nothing
$ both '.maxnreg 255' dec=256
kept: nothing
