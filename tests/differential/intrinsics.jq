# Turns llvm-tblgen's dump of Intrinsics.td into lines "NAME IR": for each NVVM intrinsic a kernel
# that calls it, once with 0 and once with 1 for the arguments that must be constants.
. as $records

| def scalar: {f16: "half", bf16: "bfloat", f32: "float", f64: "double"}[.] // .;

  def spaces: {global: 1, shared: 3, constant: 4, local: 5, tmem: 6, shared_cluster: 7};

  def type_of($overloads):
    $records[.def] as $type
    | ($type.VT.def // "") as $name
    | if $type.Number then $overloads[$type.Number] | type_of($overloads)
      elif .def | test("ptr") then
        "ptr addrspace(\(spaces[.def | ltrimstr("llvm_") | rtrimstr("_ptr_ty")] // 0))"
      elif $name == "iAny" then "i32"
      elif $name == "fAny" then "float"
      elif $name | test("^v[0-9]") then
        $name | capture("v(?<count>[0-9]+)(?<of>.*)") | "<\(.count) x \(.of | scalar)>"
      else $name | scalar
      end;

  def constants:
    [.IntrProperties[] | $records[.def] | select(."!superclasses" | index("ImmArg")) | .ArgNo - 1];

  def kernel($name; $constant):
    [(.RetTypes + .ParamTypes)[] | select($records[.def].isAny == 1)] as $overloads
    | [.RetTypes[] | type_of($overloads)] as $results
    | (if $results | length > 1 then "{\($results | join(", "))}" else $results[0] end) as $result
    | constants as $constants
    | [.ParamTypes[] | type_of($overloads)] | to_entries
    | map(.key as $i | .argument = if $constants | index($i) then $constant else "%a\($i)" end)
    | ["define ptx_kernel void @k(ptr %p) {",
       (.[] | "%a\(.key) = load volatile \(.value), ptr %p"),
       (if $result then "%r = call \($result)" else "call void" end),
       "@\($name)(\(map("\(.value) \(.argument)") | join(", ")))",
       (if $result then "store \($result) %r, ptr %p" else empty end),
       "ret void }"]
    | join(" ");

  ."!instanceof".Intrinsic[]
| select(startswith("int_nvvm_")) as $record
| $records[$record]
| (if .LLVMName == "" then "llvm." + ($record[4:] | gsub("_"; ".")) else .LLVMName end) as $name
| (0, if constants == [] then empty else 1 end) as $constant
| "\($record[9:])-\($constant) \(kernel($name; $constant))"
