#include "data/csv.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"

namespace textune {
namespace {

using testing::ElementsAre;
using Header = Csv::Header;

std::vector<double> numbers_of(const Csv& csv) {
  std::vector<double> numbers;
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    for (std::size_t i = 0; i < csv.columns(); ++i) numbers.push_back(csv.number(row, i));
  }
  return numbers;
}

void expect_csv_refusal(const char* text, const char* cause, Header header = Header::required) {
  EXPECT_THAT([&] { numbers_of(Csv(text, "t.csv", header)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)))
      << text;
}

TEST(Csv, DialectsGiveTheSameTable) {
  for (const char* text : {
           "x,y\n1.5,-2\n3,0.25\n",
           "x,y\r\n1.5,-2\r\n3,0.25",
           "x,y\r1.5,-2\r3,0.25\r",
           "x;y\n1,5;-2\n3;0,25\n",
           "sep=;\nx;y;\n1,5;-2;\n;;\n3;2,5E-1;\n",
           "x\ty\n1,5\t-2\n3\t0,25\n",
           "x|y\n1.5|-2\n3|.25\n",
           "  x    y\n1.5   -2\n  3 0.25\n",
           "x y\n1,5 -2\n3 0,25\n",
           "\"X\", \"Y\"\n\"1,5\",\"-2\"\n\"3\",\"0,25\"\n",
           "x , y\n +1.5 , \xe2\x88\x92"
           "2\n3,\xc2\xa0"
           "0.25\n",
           "My coordinates\n\nx,y\n\n1.5,-2\n\n3,0.25\n\n",
           "Coordinates; run 3,,\nExported,2024\nx,y\n1.5,-2\n3,0.25\n",
           "One\nTwo\nThree\nFour\nx;y\n1.5;-2\n3;0.25\n",
           "# x,y\n1.5,-2\n# halfway\n3,0.25\n",
       }) {
    SCOPED_TRACE(text);
    const Csv csv(text, "t.csv");
    EXPECT_EQ(csv.column("x"), 0U);
    EXPECT_EQ(csv.column("y"), 1U);
    EXPECT_THAT(numbers_of(csv), ElementsAre(1.5, -2, 3, 0.25));
  }
}

TEST(Csv, OneColumnMayHaveDecimalCommasAndATitle) {
  for (const char* text :
       {"x\n1.5\n2\n", "x\n1,5\n2\n", "x\n1,5\n2,0\n", "The title\nx\n1.5\n2\n"}) {
    const Csv csv(text, "t.csv");
    EXPECT_THAT(csv.names(), ElementsAre("x")) << text;
    EXPECT_THAT(numbers_of(csv), ElementsAre(1.5, 2)) << text;
  }
}

TEST(Csv, WordsEmptyCellsAndQuotedSeparatorsStayText) {
  const Csv csv("mode,note,time\nfast,\"a,\"\"b\"\"\nc\",\nslow,,2\n", "t.csv");
  ASSERT_EQ(csv.rows(), 2U);
  EXPECT_EQ(csv.text(0, 1), "a,\"b\"\nc");
  EXPECT_FALSE(csv.try_number(0, 2));
  EXPECT_EQ(csv.try_number(1, 2), 2);
  EXPECT_EQ(csv.where(1), "t.csv, line 4");
}

TEST(Csv, AnOptionalHeaderMayBeAbsent) {
  const Csv csv("1,5\n2,25\n", "t.csv", Header::optional);
  EXPECT_TRUE(csv.names().empty());
  EXPECT_THAT(numbers_of(csv), ElementsAre(1, 5, 2, 25));
}

TEST(Csv, AmbiguitiesAreNamed) {
  expect_csv_refusal("x\ty\n1,234\t5\n", "line 2: the comma in \"1,234\" is ambiguous");
  expect_csv_refusal("x;y\n1,5;2\n1.234;3\n", "line 3 has a point");
  expect_csv_refusal("x,y\n1,5,2,5\n", "decimal commas");
  expect_csv_refusal("Title\n1,5\n2,5\n", "two columns, or one", Header::optional);
}

TEST(Csv, FaultsAreNamedWithTheirLine) {
  expect_csv_refusal("\n\n", "is empty");
  expect_csv_refusal("1,2\n3,4\n", "has no header");
  expect_csv_refusal("x,X\n1,2\n", "two columns are named");
  expect_csv_refusal("x,y\n1,2\n3,four\n", "line 3, column y: \"four\" is not a number");
  expect_csv_refusal("x,y\n1,2\n3\n4,5\n", "line 3, column y: the cell is empty");
  expect_csv_refusal("x,y\n1,\"2\n", "line 2: a quote is never closed");
  expect_csv_refusal("x;y\n1.234,5;2\n", "\"1.234,5\" is not a number");
  expect_csv_refusal("1,oops\n3,4\n5,6\n", "\"oops\" is not a number", Header::optional);
  expect_csv_refusal("x,y\n#DIV/0!,2\n3,4\n", "\"#DIV/0!\" is not a number");
  expect_csv_refusal("x,y\n1,\n3,\n", "line 2, column y: the cell is empty");
  expect_csv_refusal(",2\n3,4\n", "line 1, column 1: the cell is empty", Header::optional);
  expect_csv_refusal("x,y\nn/a,n/a\n3,4\n", "line 2");
}

}  // namespace
}  // namespace textune
