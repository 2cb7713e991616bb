# Defines spanfill::spanfill (static) and spanfill::shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/spanfill-targets.cmake)
