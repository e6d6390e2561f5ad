// jsvm examples/fibo.js && clang++ c_harness/main.cpp examples/fibo.js.o && ./a.out
#include <iostream>

extern "C" double fibo(double n);

int main() {
  std::cout << "fibo(9) is: " << fibo(9) << std::endl;
  return 0;
}
