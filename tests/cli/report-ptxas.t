# needs: ptxas=13.0 jq
# The figures are those of ptxas -v, for every kernel of every module that ptxas takes.
# The kernel "parent" calls the device runtime, so its registers are not known until it is linked.
$ cd "$DATA/generated" && ptxpost report --format json . >"$OLDPWD/all.json" 2>/dev/null; cd "$OLDPWD"
$ jq -r '.modules[] | .file as $file | .kernels[] |
>   "\($file) \(.name) \(.registers) \(.frame) \(.spill_stores) \(.spill_loads) \(.shared)"' all.json | sort >reported
$ for path in "$DATA"/generated/*.ptx; do
>   file=./${path##*/}
>   options=$(jq -r --arg file "$file" '.modules[] | select(.file == $file) |
>     "-arch \(.arch) \(if .unlinked then "-c" else "" end)"' all.json)
>   tr -d '\0' <"$path" >m.ptx
>   [ "$options" ] || { ! ptxas -c -arch sm_90 m.ptx -o /dev/null 2>/dev/null || echo "$file is missing"; continue; }
>   ptxas -v $options m.ptx -o /dev/null 2>&1 | awk -v file="$file" '
>     /Function properties/ { name = $NF }
>     /stack frame/ { frame = $1 " " $5 " " $9 }
>     /Used/ { print file, name, $5, frame, match($0, /[0-9]+ bytes smem/) ? substr($0, RSTART) + 0 : 0 }'
> done | sed 's/\(_Z6parentPii\) 24 \(.*\) 0$/\1 null \2 null/' | sort | diff - reported
$ test "$(wc -l <reported)" -ge 120
$ jq -r '.modules[] | select(.unlinked) | .file' all.json
./nvcc_cdp_rdc_sm80.ptx

# Before and after, and a cap that ptxas raises.
$ cp "$DATA/ptxas/callers.ptx" .
$ echo '{"kernels": [{"match": "caller", "maxnreg": 32}, {"match": "inlined", "maxnreg": 16}]}' >p.json
$ ptxpost report -p p.json --threads 256 --format json callers.ptx 2>findings | jq -c '.modules[].kernels[] |
>   [.name, .before.registers > .registers, .spill_stores > 0, .callee_spill_stores > 0, .shared, .occupancy]'
["caller",true,false,true,0,1]
["inlined",true,true,false,0,1]
["staged",false,false,false,1024,1]
$ grep -v '^  ' findings
callers.ptx:197:17: warning: kernel 'inlined': ptxas takes .maxnreg 16 as 24 on sm_80 (from kernels[1]) [ignored-directive]
callers.ptx:197:17: error: kernel 'inlined': ptxas used 24 registers, though .maxnreg is 16 [cap-exceeded]

# The cap that is offered for a block that cannot launch makes it launch.
$ echo '{"kernels": [{"match": "pressure", "reqntid": 768, "maxnreg": 128}]}' >p.json
$ ptxpost report -p p.json "$DATA/generated/nvcc_pressure_sm80.ptx" 2>&1 | grep -o -E '\[unlaunchable]|a cap that.*'
[unlaunchable]
a cap that would fit is "maxnreg": 80
$ ptxpost apply -p p.json --kernel pressure --maxnreg 80 "$DATA/generated/nvcc_pressure_sm80.ptx" | ptxpost report --strict >/dev/null

# With its ABI disabled, ptxas reports local memory and no frames.
$ printf '.version 2.3\n.target sm_20\n.local .b32 x[4];\n.entry k(.param .u64 p) { ret; }\n' | ptxpost report 2>/dev/null | grep -c '^k '
1

$ printf '.version 8.0\n.target sm_80\n.entry k()\n{ add.s32 1; }\n' | ptxpost report -p '{"lint": {"invalid-operand": "off"}}' 2>&1 | head -n 1
<stdin>:4:3: error: kernel 'k': ptxas: Arguments mismatch for instruction 'add' [ptxas-error]

# A baseline that 0.1 wrote: every kernel is found, and compared at the block size that it recorded.
$ cp "$DATA/ptxas/baseline-0.1.json" old.json && mkdir moved && for file in $(jq -r '.modules[].file' old.json); do cp "$DATA/generated/$file" moved; done
$ ptxpost report --baseline old.json --format json moved 2>/dev/null >new.json
$ jq -s '[.[] | [.modules[].kernels[] | [.name, .threads]] | sort] | .[0] == .[1]' old.json new.json
true
$ jq -c '[.passed, .gone, ([.modules[].kernels[].change] | unique)]' new.json
[true,[],["unchanged"]]
$ ptxpost apply -i --maxnreg 32 moved/nvcc_pressure_sm80.ptx && ptxpost report --baseline old.json moved 2>/dev/null | tail -n 1
FAILED: 5 of 25 kernels spill, 3 have unknown figures, 1 fails; against the baseline: 1 worse, 24 unchanged
