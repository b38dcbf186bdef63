# A user's project, which install_test.sh copies out of the checkout.
cmake_minimum_required(VERSION 3.16)
project(UsesFoothill LANGUAGES CXX)

find_package(Foothill 0.1 REQUIRED)
add_executable(polar polar.cc)
target_link_libraries(polar PRIVATE Foothill::foothill)
