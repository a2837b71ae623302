# Completion for fieldcheck. Commands and flags are read from its --help.
_fieldcheck() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    case $previous in
    --backend) choices='cpu gpu' ;;
    --precision) choices='double single mixed' ;;
    --family) choices='coulomb gravity pairs external' ;;
    --for) choices='lammps gromacs hoomd espresso openmm' ;;
    --units) choices='real metal lj si gromacs reduced' ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$1" --help | grep -o -- '--[a-z][a-z-]*' | sort -u)
        elif ((COMP_CWORD == 1)); then
            choices=$("$1" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _fieldcheck fieldcheck fieldcheck-mpi
