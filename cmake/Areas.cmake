# Tests and benchmarks live in a folder for each area, and are found by glob.

# Adds each subfolder of the current one: by its CMakeLists.txt if it has one, or else by
# calling `default` with FOLDER set.
function(spanfill_add_areas default)
  file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp */CMakeLists.txt)
  list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(REMOVE_DUPLICATES folders)
  list(FILTER folders EXCLUDE REGEX "/support$")
  foreach(folder ${folders})
    if(EXISTS ${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    else()
      cmake_language(CALL ${default} FOLDER ${folder})
    endif()
  endforeach()
endfunction()

# What tests, fuzz targets and benchmarks share. It needs no test framework.
file(GLOB support_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/support/*.c)
list(FILTER support_sources EXCLUDE REGEX "/testing\\.c$")
add_library(spanfill_support STATIC ${support_sources})
target_include_directories(spanfill_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(spanfill_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(spanfill_support PUBLIC spanfill)
