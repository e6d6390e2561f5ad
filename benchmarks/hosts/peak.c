// peak SECONDS COMMAND...: runs a command for at most that long, then prints its peak resident memory in bytes.
// A process inherits its parent's peak, so one started straight from Python would never seem smaller than Python.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum { RSS_UNIT = 1 };
#else
enum { RSS_UNIT = 1024 };
#endif

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  pid_t child = fork();
  if (child == 0) {
    alarm(atoi(argv[1]));
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 127;
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
    perror("peak");
    return 1;
  }
  if (WIFSIGNALED(status)) {
    fprintf(stderr, "%s\n", strsignal(WTERMSIG(status)));
    return 128 + WTERMSIG(status);
  }
  printf("%ld\n", usage.ru_maxrss * RSS_UNIT);
  return WEXITSTATUS(status);
}
