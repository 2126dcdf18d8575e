# Sets OUTPUT to the architectures to compile for: PTX for any GPU from Turing on, and machine code for Hopper and for
# each GPU in this machine that NVCC knows. A driver of an earlier minor version runs machine code, but not PTX.
function(architectures_for_present_gpus output nvcc)
  set(architectures 75-virtual 90-real)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE present ERROR_QUIET
                  TIMEOUT 30)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" capabilities "${present}")
  foreach(capability IN LISTS capabilities)
    string(REGEX REPLACE "[.\n]" "" number ${capability})
    if(number GREATER_EQUAL 75 AND known MATCHES "sm_${number}\n")
      list(APPEND architectures ${number}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  set(${output} ${architectures} PARENT_SCOPE)
endfunction()
