if(TARGET spanfill_io)
  spanfill_add_bench(PEERS osmesa LIBRARIES spanfill_io)
endif()
