// Prints the file that its argument names.
#include <fstream>
#include <iostream>

int main(int, char **argv) { std::cout << std::ifstream(argv[1]).rdbuf(); }
