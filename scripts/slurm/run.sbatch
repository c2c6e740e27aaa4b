#!/usr/bin/env bash
# Runs a case over as many turns in the queue as it needs. The results go to results/job-<id>.
#
#   sbatch run.sbatch CASE [--set KEY=VALUE]...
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

# Unless the site has a default, srun starts tasks that MPI does not connect. This is its --mpi.
if [[ -z ${SLURM_MPI_TYPE:-} && ! $(scontrol show config) =~ MpiDefault\ *=\ *(pmi|cray) ]]; then
  export SLURM_MPI_TYPE=pmi2
  if [[ $(ldd "$(command -v scree)") == *libopen-pal* ]]; then SLURM_MPI_TYPE=pmix; fi
fi

# A requeued job keeps its id. With both flags, the run begins only if it has no checkpoint.
srun scree run "$@" -o "results/job-$SLURM_JOB_ID" --restart --overwrite
status=$?
# Without a checkpoint the preparation has outlasted the job, and would do so in every turn.
if ((status == 75)) && compgen -G "results/job-$SLURM_JOB_ID/checkpoints/step_*.h5" >/dev/null; then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
