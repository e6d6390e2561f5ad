function fibo(num) { if (num < 3) { return 1; } else { return fibo(num - 1) + fibo(num - 2); } }
