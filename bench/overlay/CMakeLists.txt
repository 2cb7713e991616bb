if(TARGET spanfill_io)
  spanfill_add_bench(PEERS geos clipper2 LIBRARIES spanfill_io)
endif()
