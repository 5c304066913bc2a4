"""The process that holds the model. It lives exactly as long as its standard input stays open."""

import json
import os
import sys

SLOTS = 2


def main() -> None:
    import loky  # type: ignore[import-untyped]
    import xllamacpp  # type: ignore[import-untyped]

    order = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = order["model"]
    params.verbosity = 1

    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [order["key"]]
    params.cors_origins = "localhost"  # By default any web page may call it.
    params.ui = params.endpoint_slots = False

    params.n_parallel, params.n_ctx = SLOTS, SLOTS * order["tokens"]
    params.slot_save_path = order["cache"] + os.sep
    params.cache_idle_slots = False  # Else a slot's warm prompt moves out when the other is used.
    params.cache_ram_mib = 1024  # For prompts that left their slot. The default is 8192.
    # The weights are repacked as they load, so mapping the file too would hold them twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # llama.cpp counts the host's cores, of which a container may be allowed only a few.
    cores = loky.cpu_count(only_physical_cores=True)
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores

    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)  # The server's destructor never returns.


if __name__ == "__main__":
    main()
