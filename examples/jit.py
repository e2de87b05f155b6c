import json, subprocess

def prepare(ptx: bytes, name: str, policy: dict) -> bytes:
    options = ["-p", json.dumps(policy), "--stdin-name", name, "--format", "json"]
    run = subprocess.run(["ptxpost", "apply", *options], input=ptx, capture_output=True)
    if run.returncode != 0:
        said = json.loads(run.stderr)
        findings = ["{file}:{line}: {message}".format(**f) for f in said["findings"]]
        raise ValueError("\n".join(findings + said["messages"]))
    return run.stdout
