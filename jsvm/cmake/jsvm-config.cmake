# For find_package(jsvm), given -Djsvm_DIR="$(jsvm --cmake-dir)".
#
#   jsvm_add_library(<target> <file.js> [INSTANCES] [PREFIX <prefix>] [HEADER <name.h>] [OPTIONS <option>...])
#
# Makes a static library. Whatever links it can include its header, <target>.h by default. Both are made again when the
# file, anything that it imports, or the compiler changes.
#
# JSVM_COMMAND is how to run the compiler: a program, or a list such as "python3;-m;jsvm".

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(jsvm_FOUND FALSE)
  set(jsvm_NOT_FOUND_MESSAGE "jsvm needs CMake 3.20 or later.")
  return()
endif()

if(NOT JSVM_COMMAND)
  # The scripts of the Python environment that holds this file come first.
  find_program(JSVM_COMMAND jsvm
    HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../Scripts"
    NO_CMAKE_FIND_ROOT_PATH
    DOC "The jsvm compiler")
endif()
if(NOT JSVM_COMMAND)
  set(jsvm_FOUND FALSE)
  set(jsvm_NOT_FOUND_MESSAGE "The jsvm command was not found. Put it on the PATH, or set JSVM_COMMAND.")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(jsvm_add_library target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "INSTANCES" "PREFIX;HEADER" "OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "jsvm_add_library takes one file, then INSTANCES, PREFIX, HEADER or OPTIONS: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_HEADER)
    set(arg_HEADER "${target}.h")
  endif()
  if(arg_INSTANCES)
    list(APPEND arg_OPTIONS --instances)
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND arg_OPTIONS --prefix "${arg_PREFIX}")
  endif()

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(C IN_LIST languages)
    set(language C)
  elseif(CXX IN_LIST languages)
    set(language CXX)
  else()
    message(FATAL_ERROR "jsvm_add_library needs a project with C or CXX enabled.")
  endif()

  if(CMAKE_CROSSCOMPILING AND NOT arg_OPTIONS MATCHES "(^|;)--target")
    if(NOT CMAKE_${language}_COMPILER_TARGET)
      message(FATAL_ERROR "To cross-compile ${source}, give jsvm_add_library OPTIONS --target <triple>.")
    endif()
    list(APPEND arg_OPTIONS --target "${CMAKE_${language}_COMPILER_TARGET}")
  endif()

  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.jsvm")
  set(object "${directory}/${target}${CMAKE_${language}_OUTPUT_EXTENSION}")
  set(header "${directory}/include/${arg_HEADER}")
  cmake_path(GET header PARENT_PATH header_directory)
  file(MAKE_DIRECTORY "${header_directory}")

  add_custom_command(
    OUTPUT "${object}" "${header}"
    COMMAND ${JSVM_COMMAND} "${source}" -o "${object}" --header "${header}" -MF "${object}.d" ${arg_OPTIONS}
    DEPENDS "${source}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../__init__.py"
    DEPFILE "${object}.d"
    COMMENT "Compiling JavaScript library ${target}"
    VERBATIM)

  add_library(${target} STATIC "${object}" "${header}")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${directory}/include>")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_libraries(${target} INTERFACE m pthread)
  elseif(ANDROID)
    target_link_libraries(${target} INTERFACE m)
  endif()
endfunction()

cmake_policy(POP)
