#include "plugins/fast_path/built_in.hpp"

#include <doctest/doctest.h>

#include "host/base/text.hpp"
#include "value_of.hpp"

namespace foregone::fast_path {
namespace {

/// One case a line: `PROMPT => VALUE`, or a prompt alone if it must be declined.
void expect(std::string_view cases) {
  for (const auto line : lines_of(trim(cases))) {
    const auto arrow = line.find(" => ");
    const auto prompt = line.substr(0, arrow);
    CAPTURE(prompt);
    CHECK(value_of(prompt) == std::string(arrow == line.npos ? "declined" : line.substr(arrow + 4)));
  }
}

TEST_CASE("arithmetic is exact, in symbols and in words") {
  expect(R"(
(7+1)*3 = => 24
0.1 + 0.2 => 0.3
12,500+7,500 => 20000
18014398509481985+2 => 18014398509481987
What is 2^100? => 1267650600228229401496703205376
what's 2**3**2 => 512
-3^2 => -9
2^-2 => 0.25
Can you calculate 17 x 23, please? => 391
How much is 10/4 => 2.5
What is 22/7? => 22/7
What does 6 times 7 equal? => 42
what is twenty-five plus three hundred => 325
What is 1.5 million / 3? => 500000
1e3 + 0xff => 1255
What is 15% of 80? => 12
What is 17 % 5? => 2
17 mod 5 => 2
What is 20% off 50? => 40
30 is what percent of 120? => 25
What is the square root of 2.25? => 1.5
sqrt(16) + 9 => 13
What is 8^(2/3)? => 4
What is 12 squared? => 144
What is 2 to the 10th power? => 1024
What is 6!? => 720
what is 5! => 120
100 - 37 => 63
12 × 12 => 144
What is 2/3 of 30? => 20
Take 4 away from 10 => 6
What is the difference between 1500.25 and 2000? => 499.75
（１２＋８）×３＝？ => 60
请问 144 除以 12 等于多少？ => 12
三百零五加二十是多少 => 325
帮我算一下 3万 乘以 12 => 360000
2的10次方是多少 => 1024
200的15%是多少 => 30
80 的百分之二十五是多少？ => 20
81的平方根是多少 => 9
)");
}

TEST_CASE("what is undefined, irrational, huge or has two readings is declined") {
  expect(R"(
7/0 =
0^0 =
8^8^8
What is 2^5000?
What is 1e999999999 + 1?
What is 9999!?
What is the square root of 2?
sqrt(-4)
What is the square root of 9 + 16?
What is the square root of 4 to the power of 3?
0x0f ^ 0x03
8/2(2+2)
What is 6 ÷ 1/2?
What is 6 / 1/2?
5!
What is 50 + 10%?
What is -7 mod 3?
What is negative 2 squared?
What is 5 + 3!
1,5 + 2,5
010 + 1
3 除 6 等于多少
三万五加一是多少
What is one hundred and five times two?
What is 42?
(1 + 2
1 +
)");
  CHECK(value_of(std::string(400, '(') + "1+1" + std::string(400, ')')) == "declined");
  CHECK(value_of("1+" + std::string(900, '-') + "1") == "declined");
}

TEST_CASE("dates, ranges, sizes and versions are not sums") {
  expect(R"(
30-40
30 - 40
30-40?
3/4
2026-11-05
What is 2026-11-15?
What is 12/11/2026?
1280x720
1280×720
sort 1.10, 1.9, 1.2
Is 3.10 greater than 3.9?
555-867-5309
1.2.3
10.0.0.0/8
What is 24/7?
What is the difference between 401 and 403?
What is the difference between 3.11 and 3.12?
find 404-500
)");
}

TEST_CASE("coding requests with numbers in them are declined") {
  expect(R"(
Fix lines 30-45 of parser.c
Why does 0.1 + 0.2 != 0.3 in JavaScript?
What is 2+2 in Python?
What is 5 / 2 in C?
Add 2 tests
Add 3 and 4 to the list of retry codes
Convert 3 files to TypeScript
Convert main.c to hex
convert 255 to hex in the config
Sort the 3 imports
Round 2
round prices to 2 decimal places
Is 8080 free?
Is 18 the minimum Node version?
Set max 3, 5
max 3, 5
Wait 5 minutes
Change 30 s to 60 s
5 min to go
bump 1.2 to 1.3
What is the time complexity?
What is time?
date
What is 2+2? Then run the tests.
Write a function for the gcd of 12 and 18
How many lines are in "main.cpp"?
How many words are in "README"?
How many characters are in "docs/intro"?
How many days until the release?
把超时从 30 秒改成 60 秒
把 3 个文件排序
第 10-20 行有什么问题
计算 src 目录的代码行数
写一个判断 97 是不是质数的函数
3 天后提醒我
1+1 为什么等于 2
)");
}

TEST_CASE("comparisons") {
  expect(R"(
Which is larger, 9.11 or 9.9? => 9.9
Which is smaller: 2/3 or 0.66? => 0.66
Is 2^10 greater than 1000? => true
Is 5 <= 4? => false
Are 0.5 and 1/2 equal? => true
9.11和9.9哪个大 => 9.9
3 大于 5 吗？ => false
比较 3 和 5 的大小 => <
3 > 5
)");
}

TEST_CASE("bases") {
  expect(R"(
What is 255 in hexadecimal? => ff
0b1101 to decimal => 13
Convert FF from hex to binary => 11111111
binary 1100 in octal => 14
What is zz (base 36) in base 10? => 1295
In base 8, what is 17 + 1? => 20
十六进制 1F 转十进制 => 31
把 10 转换成二进制 => 1010
255的16进制是多少 => ff
12 (base 2) to base 10
1010 to decimal
10 in base 37
-5 in binary
convert 123 to base32
convert this from base 36 to decimal
)");
}

TEST_CASE("calendar and clock") {
  expect(R"(
Is 2100 a leap year? => false
2000年是闰年吗 => true
What day of the week is 2000-01-01? => Saturday
What day was July 20th, 1969? => Sunday
2024年10月1日是星期几 => Tuesday
How many days between 2024-02-01 and 1 March 2024? => 29
从2024年1月1日到2025年1月1日有多少天 => 366
What is 30 days after 2023-12-15? => 2024-01-14
2024-03-01 - 1 day => 2024-02-29
2024年1月15日的3个月后是哪天 => 2024-04-15
What date is it in 2 weeks? => 2027-03-24
100天前是几号 => 2026-11-30
How many days until 2027-03-20? => 10
What's today's date? => 2027-03-10
今天星期几 => Wednesday
明天是几号 => 2027-03-11
30天后是哪天 => 2027-04-09
What is 90 minutes after 11:15 PM? => 12:45 AM
How many minutes between 09:30 and 17:00? => 450
How many minutes between 11:00 and 2:00?
What day of the week is 03/04/2027?
What day is 2023-02-29?
What is 1 month after 2024-01-31?
Is 1500 a leap year?
What time is it in Tokyo?
)");
  CHECK(value_of("What time is it?").starts_with("2027-03-1"));
  CHECK(value_of("现在几点了？") == value_of("What time is it?"));
}

TEST_CASE("units") {
  expect(R"(
5 miles in km => 8.04672
Convert 212°F to Celsius => 100
0 C in K => 273.15
How many seconds are in a week? => 604800
How many inches in 3 feet => 36
What is three quarters of an hour in minutes? => 45
2 GiB to MiB => 2048
100 Mb in MB => 12.5
90 km/h in m/s => 25
1 US gallon in litres => 3.785411784
10 in in cm => 25.4
37摄氏度等于多少华氏度 => 98.6
一小时有多少秒 => 3600
三千米是多少米 => 3000
把 2.5 公斤换算成克 => 2500
3 gallons in litres
2 tons in kg
How many days are in a year?
5 kg in metres
2024年有几个月
What is 1.0f in C?
-300 C in F
)");
}

TEST_CASE("lists, divisors, primes and rounding") {
  expect(R"(
What is the sum of 1, 2, 3 and 4? => 10
average of [2, 4, 9] => 5
median of 7 1 3 10 => 5
max(3, -1, 12) => 12
Sort 10, 9, 1/2 from largest to smallest => 10, 9, 0.5
求 4、8、15 的平均数 => 9
将 5，2，8 从小到大排列 => 2, 5, 8
gcd(84,126) => 42
12和18的最小公倍数是多少 => 36
100除以7的余数是多少 => 2
Is 91 divisible by 7? => true
Is 2147483647 prime? => true
Is 3215031751 prime? => false
Is 1 composite? => false
97是质数吗 => true
prime factors of 360 => 2, 2, 2, 3, 3, 5
Round 2.675 to 2 decimal places => 2.68
Round -1250 to the nearest hundred => -1300
What is the square root of 2 to 5 decimal places? => 1.41421
3.14159保留两位小数 => 3.14
sum of 1,200 and 5
sort 1 1/2 3
gcd of 1.5 and 3
)");
}

TEST_CASE("counts in quoted text") {
  expect(R"(
How many characters are in "Hello,  world"? => 13
How many words are in 'the quick brown fox'? => 4
How many r's are in "strawberry"? => 3
“你好，世界”有多少个字符 => 5
“你好世界”有几个字 => 4
“你好，世界”有几个字
How many characters are in "a\nb"?
How many characters are in "👩‍👩‍👧"?
How many words are in "one" and "two"?
)");
  CHECK(value_of("How many lines are in \"a\nb\nc\"?") == "3");
}

TEST_CASE("politeness, traditional characters and Chinese numerals change no answer") {
  expect(R"(
Hi! Can you calculate 19 * 3 for me? => 57
Could you tell me what 8*9 is? => 72
能帮我算下 14*5 吗 => 70
請問15減6等於幾 => 9
二点五乘以四是多少 => 10
四分之一加二分之一等于多少 => 0.75
二〇二八年是闰年吗 => true
二〇〇〇年一月一日是星期几 => Saturday
两个半小时是多少分钟 => 150
)");
}

TEST_CASE("series, months, mixed units and other ways to round") {
  expect(R"(
sum of the numbers from 1 to 10 => 55
从1加到10等于多少 => 55
How many days are in February 2100? => 28
明年二月有几天 => 29
What day of the week is it? => Wednesday
6 ft 1 in to cm => 185.42
Is 15 even? => false
What is the next prime after 89? => 97
round 0.04567 to 2 significant figures => 0.046
round 1000 to 1 significant figure => 1000
round 4.6 => 5
round 4.1 up => 5
4.9向下取整 => 4
)");
}

TEST_CASE("names, titles and follow-ups that read like a calculation are declined") {
  expect(R"(
What is 2560x1440?
7*24是什么
一加12
2 to 3 decimal places
round(2.5)
round -2.5 up
可以从100加到200吗
可以1+3吗
三分之一
2^3分之1是多少
How many words are in "Pride and Prejudice"?
)");
}

TEST_CASE("an answer restates the question and marks rounding") {
  CHECK(match_built_in("what is 1+2*3", kNow)->answer == "1 + 2 × 3 = 7");
  CHECK(match_built_in("1 divided by 3", kNow)->answer == "1 / 3 = 1/3 ≈ 0.333333");
  CHECK(match_built_in("1 m in ft", kNow)->answer == "1 m ≈ 3.28084 ft (= 1250/381)");
  CHECK(match_built_in("1 GB in MB", kNow)->answer.contains("1024"));
  CHECK(match_built_in("2024年是闰年吗", kNow)->answer == "是：2024 年是闰年");
}

}  // namespace
}  // namespace foregone::fast_path
