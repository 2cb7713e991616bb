# The library with its headers, pkg-config file and CMake package; and the program with its man page.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(spanfill_shared PROPERTIES EXPORT_NAME shared)
install(TARGETS spanfill spanfill_shared EXPORT spanfill)
install(DIRECTORY include/spanfill TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spanfill)
install(EXPORT spanfill NAMESPACE spanfill:: FILE spanfill-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(spanfill-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/spanfill-config.cmake ${PROJECT_BINARY_DIR}/spanfill-config-version.cmake
  DESTINATION ${package_dir})

# Written while installing, when the prefix is known. Outside /usr, the loader must be told where to look.
install(CODE "
  set(version \"${PROJECT_VERSION}\")
  set(description \"${PROJECT_DESCRIPTION}\")
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  get_filename_component(libdir \"${CMAKE_INSTALL_LIBDIR}\" ABSOLUTE BASE_DIR \"\${prefix}\")
  get_filename_component(includedir \"${CMAKE_INSTALL_INCLUDEDIR}\" ABSOLUTE BASE_DIR \"\${prefix}\")
  if(NOT prefix STREQUAL /usr)
    set(rpath [[-Wl,-rpath,\${libdir} ]])
  endif()
  configure_file(\"${PROJECT_SOURCE_DIR}/cmake/spanfill.pc.in\" \"${PROJECT_BINARY_DIR}/spanfill.pc\" @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/spanfill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Everything that is installed.
add_custom_target(spanfill_products)
add_dependencies(spanfill_products spanfill spanfill_shared)

if(TARGET spanfill_program)
  install(TARGETS spanfill_program)
  add_dependencies(spanfill_products spanfill_program)
endif()

if(TARGET spanfill_program AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT spanfill.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:spanfill_program> -DVERSION=${PROJECT_VERSION}
            -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
    DEPENDS spanfill_program cmake/ManPage.cmake docs/spanfill.1.in VERBATIM)
  add_custom_target(spanfill_man ALL DEPENDS spanfill.1)
  add_dependencies(spanfill_products spanfill_man)
  install(FILES ${PROJECT_BINARY_DIR}/spanfill.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
