#!/usr/bin/env bash
# Runs a case or a study over as many turns in the queue as it needs. The results go to
# results/job-<id>.
#
#   sbatch run.sbatch CASE [--set KEY=VALUE]...
#   sbatch run.sbatch --study STUDY [--set KEY=VALUE]...
#
#SBATCH --job-name=scree
#SBATCH --ntasks=64
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# The ranks get this five minutes before the limit. Allow more if a checkpoint takes longer.
#SBATCH --signal=USR1@300
set -u

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} OMP_PROC_BIND=close OMP_PLACES=cores
export SRUN_CPUS_PER_TASK=$OMP_NUM_THREADS
# This is srun's --wait. If a rank is killed, the others would wait for it until the time limit.
export SLURM_WAIT=${SLURM_WAIT:-30}

# Unless the site has a default, srun starts tasks that MPI does not connect. This is its --mpi.
if [[ -z ${SLURM_MPI_TYPE:-} && ! $(scontrol show config) =~ MpiDefault\ *=\ *(pmi|cray) ]]; then
  export SLURM_MPI_TYPE=pmi2
  if [[ $(ldd "$(command -v scree)") == *libopen-pal* ]]; then SLURM_MPI_TYPE=pmix; fi
fi

command=run
if [[ ${1:-} == --study ]]; then
  command=study
  shift
fi
# A requeued job keeps its id.
results=results/job-$SLURM_JOB_ID

# A checkpoint's name counts the steps and runs that are done, and a study's journal its samples.
saved_work() {
  find "$results" -name 'step_*.h5' 2>/dev/null | sort
  cat "$results"/journal/*/*.txt 2>/dev/null | wc -l
}
before=$(saved_work)

# With both flags, the work begins anew only if nothing of it is saved.
srun scree "$command" "$@" -o "$results" --restart --overwrite
status=$?
if ((status == 75)); then
  [[ $(saved_work) == "$before" ]] || exec scontrol requeue "$SLURM_JOB_ID"
  echo "This turn has saved nothing new, and nor would the next. Give the job more time." >&2
fi
exit "$status"
