# Writes the injected files that both inject.t and inject-ptxas.t use, each with a policy.
cp "$DATA/inject/module.ptx" m.ptx

offer() {
    cat >"$1.ptx"
    echo "{\"inject\": [\"$1.ptx\"]}" >"$1.json"
}

offer replace <<'EOF'
// Not taken along.
.visible .func (.param .b32 result) slow(.param .b32 value)
{
	st.param.b32 [result], 1; // fast
	ret;
}
EOF

offer fill <<'EOF'
.func (.param .b32 r) declared(.param .b32 x) { st.param.b32 [r], 2; ret; }
EOF

offer retyped <<'EOF'
.func (.param .f32 r) later(.param .u32 x) { st.param.f32 [r], 1.0; ret; }
EOF

offer variable <<'EOF'
.global .align 4 .b32 limit = 64;
EOF

offer helpers <<'EOF'
.extern .func (.param .b64 p) malloc(.param .b64 size);
.const .b32 coefficients[2] = {1, 2};
.func (.param .b32 r) slow(.param .b32 x) { call outer; ret; }
.func outer() { call inner; ret; }
.func inner()
{
	.reg .b32 %r;
	.param .b64 p;
	.param .b64 size;
	ld.const.b32 %r, [coefficients];
	st.global.b32 [limit], %r;
	call (p), malloc, (size);
	ret;
}
EOF

offer mutual <<'EOF'
.func even() { .reg .pred %p; @%p call odd; ret; }
.func odd() { .reg .pred %p; @%p call even; ret; }
.func (.param .b32 r) slow(.param .b32 x) { call even; ret; }
EOF

offer late <<'EOF'
.func bump() { red.global.add.u32 [late], 1; ret; }
.func (.param .b32 r) declared(.param .b32 x) { call bump; ret; }
.func (.param .b32 r) slow(.param .b32 x) { st.global.b32 [late], 0; ret; }
EOF

offer pointer <<'EOF'
.global .u64 handlers[1] = {handler};
.func handler() { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }
.func (.param .b32 r) slow(.param .b32 x) { call handler; ret; }
EOF

offer table <<'EOF'
.global .u64 handlers[1] = {handler};
.func handler() { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }
.func (.param .b32 r) slow(.param .b32 x) { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }
EOF

offer crossed <<'EOF'
.func (.param .b32 r) declared(.param .b32 x) { .param .b32 y; call (y), slow, (y); ret; }
.func (.param .b32 r) slow(.param .b32 x) { .param .b32 y; call (y), declared, (y); ret; }
EOF

offer prototypes <<'EOF'
.func second();
.func first() { call second; ret; }
.func second() { .extern .func elsewhere(); call elsewhere; ret; }
.func (.param .b32 r) slow(.param .b32 x) { call first; ret; }
EOF

offer kernel <<'EOF'
.entry k(.param .b64 p, .param .s32 count)
{
	ret;
}
EOF

offer deferred <<'EOF'
.entry k(.param .b64 p, .param .s32 count) { st.global.b32 [late], 0; ret; }
EOF
echo '{"inject": ["deferred.ptx"], "kernels": [{"match": "k", "maxnreg": 64}]}' >deferred.json

offer tuned <<'EOF'
.entry k(.param .b64 p, .param .s32 count)
.maxntid 64
{
	ret;
}
EOF

offer newer <<'EOF'
.func (.param .b32 r) slow(.param .b32 x)
{
	.reg .b32 %r;
	bmsk.clamp.b32 %r, 1, 2;
	ret;
}
EOF

offer complete <<'EOF'
.version 7.8
.target sm_75
.address_size 64
.file 1 "own.cu"
.visible .func (.param .b32 r) slow(.param .b32 x)
{
	.loc 1 2 3
	ret;
}
EOF

CASES='replace fill retyped variable helpers mutual late pointer table crossed prototypes
    kernel deferred tuned newer complete'
