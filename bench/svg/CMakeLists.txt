spanfill_add_bench(PEERS blend2d)
