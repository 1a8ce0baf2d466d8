#include "io/labels/label_table.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/scratch_folder.h"

using namespace isolens;
using Catch::Matchers::ContainsSubstring;

namespace {

LabelLooks table_in(std::string_view text) {
  const test::ScratchFolder folder;
  return read_label_table(folder.write("names.txt", text));
}

}  // namespace

TEST_CASE("Tables of names and colours are read as each program writes them", "[labels]") {
  const std::string text =
      GENERATE(as<std::string>(),
               "# FreeSurfer\n0 Unknown 0 0 0 0\n2   Left lobe   255 0 0 0\n\n17  Área   0 128 255 0\n",
               "# ITK-SNAP\n 0 0 0 0 0 0 0 \"Clear Label\"\n 2 255 0 0 1 1 1 \"Left lobe\"\n 17 0 128 255 1 "
               "1 1 \"Área\"\n",
               "index\tname\tcolor\n2\tLeft lobe\t#ff0000\n17\tÁrea\t#0080ff\n",
               "\xef\xbb\xbfName;ID;R;G;B\r\nLeft lobe;2,0;255;0;0\r\n\"Área\";17;0;128;255\r\n;;;;\r\n",
               "color,name,index\n#ff0000,Left\u00a0lobe,2\n#0080ff,Área,17\n",
               "2,Left lobe,255,0,0\n17,Área,0,128,255", "2 1.0 0.0 0.0 Left lobe\n17 0.0 0.502 1.0 Área\n");
  CAPTURE(text);
  CHECK(table_in(text) ==
        LabelLooks{{{0, 2}, {"Left lobe", Colour{255, 0, 0}}}, {{0, 17}, {"Área", Colour{0, 128, 255}}}});
}

TEST_CASE("A number after a name is part of it only where the names need it", "[labels]") {
  CHECK(table_in("1 Precentral_L 2001\n2 Precentral_R 2002\n").at({0, 2}).name == "Precentral_R");
  CHECK(table_in("1 Rib 1 220 216 20\n2 Rib 2 10 20 30\n").at({0, 2}) ==
        LabelLook{"Rib 2", Colour{10, 20, 30}});
  CHECK(table_in("1 Area 4\n2 Area 6\n").at({0, 2}).name == "Area 6");
  CHECK(table_in("id,name\n484682475,\"Cortex, \"\"layer\"\" 5\"\n").at({0, 484682475}).name ==
        "Cortex, \"layer\" 5");
}

TEST_CASE("A table that cannot be read says why", "[labels]") {
  CHECK_THROWS_WITH(table_in(""), ContainsSubstring("no line") || ContainsSubstring("empty"));
  CHECK_THROWS_WITH(table_in("index,name,label\n2,Spleen,5\n"), ContainsSubstring("label_value"));
  CHECK_THROWS_WITH(table_in("1,343,0.5\n2,12,0.7\n"), ContainsSubstring("no label a name"));
  CHECK_THROWS_WITH(table_in("id,name\n1,a\n1,b\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("another name"));
  CHECK_THROWS_WITH(table_in("id,name\n1,a\n2.5,b\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("2.5"));
  CHECK_THROWS_WITH(table_in("id,name,r,g,b\n1,a,0,300,0\n"), ContainsSubstring("300"));
  CHECK_THROWS_WITH(table_in("1,\xc1rea\n"), ContainsSubstring("UTF-8"));
}
