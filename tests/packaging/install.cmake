# Installs a build, moves the result, and uses it.
# usage: cmake -DBUILD=folder -DSOURCE=folder -DAPP=ON|OFF -P install.cmake
cmake_minimum_required(VERSION 3.25)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(require_text path pattern)
  file(STRINGS ${prefix}/${path} lines REGEX "${pattern}")
  if(NOT lines)
    message(SEND_ERROR "${path} has nothing like '${pattern}'")
  endif()
endfunction()

set(scratch ${BUILD}/install-test)
set(prefix ${scratch}/moved)
file(REMOVE_RECURSE ${scratch})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first)
file(RENAME ${scratch}/first ${prefix})

run(${CMAKE_COMMAND} -C ${BUILD}/consumer-settings.cmake -S ${SOURCE}/tests/packaging/consumer -B ${scratch}/consumer
  -DCMAKE_PREFIX_PATH=${prefix})
run(${CMAKE_COMMAND} --build ${scratch}/consumer)
run(${scratch}/consumer/fit_radius)

if(APP)
  run(${prefix}/bin/isolens render ${SOURCE}/tests/baselines/version-1.json -o ${scratch}/picture.png)
  require_text(share/applications/isolens.desktop "^Icon=isolens$")
  require_text(share/icons/hicolor/256x256/apps/isolens.png "PNG")
  require_text(share/mime/packages/isolens.xml "nrrd")
  require_text(share/doc/isolens/licences/imgui.txt "Permission")
  require_text(share/man/man1/isolens.1 "-azimuth DEG")
  require_text(share/zsh/site-functions/_isolens "--azimuth")
  require_text(share/fish/vendor_completions.d/isolens.fish "-l azimuth")
  execute_process(OUTPUT_VARIABLE offered COMMAND bash -c [[
    source "$0"
    COMP_WORDS=(isolens render --azi) COMP_CWORD=2; _isolens isolens --azi render; printf '%s ' "${COMPREPLY[@]}"
    COMP_WORDS=(isolens mesh --backend c) COMP_CWORD=3; _isolens isolens c --backend; printf '%s ' "${COMPREPLY[@]}"
    ]] ${prefix}/share/bash-completion/completions/isolens)
  if(NOT offered STREQUAL "--azimuth cuda cpu ")
    message(SEND_ERROR "bash was offered '${offered}'")
  endif()
endif()
file(REMOVE_RECURSE ${scratch})
