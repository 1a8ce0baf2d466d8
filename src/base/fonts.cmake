# The window is designed for the Ubuntu font. The others are for systems without it, and give type in pictures other
# pixels.
set(font_roots ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} ${imgui_DIR}/../../.. /usr/local/share /usr/share)
set(font_folders fonts fonts/TTF)
foreach(family ubuntu noto dejavu liberation)
  list(APPEND font_folders fonts/${family} fonts/truetype/${family} fonts/${family}-sans-fonts)
endforeach()

function(isolens_find_font variable)
  find_file(${variable} NAMES ${ARGN} PATHS ${font_roots} PATH_SUFFIXES ${font_folders}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "A TrueType font to embed in the program")
  if(NOT ${variable})
    message(FATAL_ERROR "None of the fonts ${ARGN} was found. Install one, or set ${variable} to a .ttf file.")
  endif()
endfunction()

isolens_find_font(ISOLENS_REGULAR_FONT Ubuntu-R.ttf NotoSans-Regular.ttf LiberationSans-Regular.ttf DejaVuSans.ttf)
isolens_find_font(ISOLENS_STRONG_FONT Ubuntu-M.ttf NotoSans-Bold.ttf LiberationSans-Bold.ttf DejaVuSans-Bold.ttf)
