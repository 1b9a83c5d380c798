cmake_minimum_required(VERSION 3.25)
project(word_count LANGUAGES CXX)

find_package(foregone REQUIRED)
foregone_add_plugin(word_count plugin.cpp)
