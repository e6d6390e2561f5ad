"""Links the ELF objects of a program's partitions into one."""
