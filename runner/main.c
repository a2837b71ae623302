#include "runner/program.h"

int main(int argc, char **argv)
{
    return fc_program_run(argc, argv, NULL);
}
