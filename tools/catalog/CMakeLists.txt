add_library(foothill_catalog STATIC catalog.cc "${FOOTHILL_GENERATED}/catalog.cc")
target_include_directories(foothill_catalog PUBLIC ..)
target_link_libraries(foothill_catalog PUBLIC foothill)
