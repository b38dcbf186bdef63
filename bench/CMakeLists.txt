find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(foothill_bench MODULE calls.cc peer_loops.cc)
target_link_libraries(foothill_bench PRIVATE foothill_catalog OpenMP::OpenMP_CXX)
# The peers get the widest vectors of the machine that measures.
set_source_files_properties(peer_loops.cc PROPERTIES COMPILE_OPTIONS -march=native)
