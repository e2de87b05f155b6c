# needs: ptxas
# The bytes that check counts, beside those that ptxas counts. Each module is over a limit.
$ . "$ROOT/tests/cli/prelude.sh"
$ uses() { for name; do echo "{ .reg .b64 r; mov.u64 r, $name; st.global.u64 [r], r; }"; done; }
$ bytes() {
>   header 8.0 sm_80 '.address_size 64' "$@" >m.ptx
>   ours=$(ptxpost check --arch "${ARCH:-sm_80}" m.ptx 2>&1 | sed -n 's/^m.ptx.* \([0-9]*\) bytes.*memory-limit.*/\1/p')
>   theirs=$(ptxas -arch="${ARCH:-sm_80}" m.ptx -o m.cubin 2>&1 | sed -n 's/.*too much.*(\(0x[0-9a-f]*\) bytes.*/\1/p')
>   [ "$ours" = $((theirs)) ] && echo "$ours" || echo "check counts $ours, and ptxas $((theirs))"
> }

# Padding depends on the order: first the variables that have a linkage, and then the rest.
$ bytes '.shared .b8 a[1];' '.shared .align 1024 .b8 b[49151];' ".entry k() { $(uses b a) }"
50175
$ bytes '.shared .b8 a[2];' '.visible .shared .align 1024 .b8 b[49151];' ".entry k() { $(uses a b) }"
49153
$ bytes ".func f() { .shared .b8 a[1]; $(uses a) }" ".entry k() { .shared .align 64 .b8 b[50000]; $(uses b) call f; }"
50064
$ bytes '.const .b8 a[1];' '.const .align 8 .b8 b[65535];'
65543
$ bytes '.const .b8 a[2];' '.visible .const .align 8 .b8 b[65535];'
65537

# An .extern variable with a size takes room.
$ bytes '.extern .shared .b8 a[50000];' '.extern .shared .b8 b[];' ".entry k() { $(uses a b) }"
50000
$ bytes '.extern .const .b8 a[70000];'
70000

# A callee counts once, and so does a function whose address is taken or is in a table.
$ f=".func f() { .shared .b8 a[50000]; $(uses a) }"
$ bytes "$f" '.func g() { call f; }' '.entry k() { call f; call g; }'
50000
$ bytes "$f" ".entry k() { $(uses f) }"
50000
$ bytes "$f" '.global .u64 table = f;' ".entry k() { $(uses table) }"
50000

# Variables of one name in two scopes are two variables.
$ bytes "$f" ".func g() { .shared .b8 a[60000]; $(uses a) }" '.entry k() { call f; call g; }'
110000
$ bytes '.entry k() { { .shared .b8 a[30000]; } { .shared .b8 a[30000]; } }'
60000
$ bytes ".entry j() { .const .b8 a[70000]; $(uses a) }" ".entry k() { .const .b8 a[40000]; $(uses a) }"
110000

$ ARCH=sm_90a bytes '.entry k() { .shared .b8 a[232449]; }'
232449
$ ARCH=sm_120a bytes '.entry k() { .shared .b8 a[101377]; }'
101377
$ ARCH=sm_100f bytes '.entry k() { .shared .b8 a[49153]; }'
49153
