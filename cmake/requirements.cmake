# A build that lacks something ends with the one command that installs all that it needs.
function(foothill_require found what)
  if(found)
    return()
  endif()
  find_program(dnf dnf NO_CACHE)
  if(dnf)
    set(command "sudo dnf install gcc-c++ highway-devel fmt-devel json-devel openblas-devel \
lapack-devel python3-devel")
  else()
    set(command "sudo apt-get install g++ libhwy-dev libfmt-dev nlohmann-json3-dev libopenblas-dev \
liblapacke-dev python3-dev")
  endif()
  message(FATAL_ERROR "Foothill needs ${what}, which was not found. To install it, run:\n  ${command}")
endfunction()
