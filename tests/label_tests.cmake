# ctest reads this file once it has listed the tests of a program.

# Gives a property to the tests whose names start with one of the patterns.
function(scree_set_where tests patterns property value)
  list(JOIN patterns "|" regex)
  string(REPLACE "." "\\." regex "${regex}")
  string(REPLACE "*" ".*" regex "${regex}")
  list(FILTER tests INCLUDE REGEX "^(${regex})")
  if(tests)
    set_tests_properties(${tests} PROPERTIES ${property} ${value})
  endif()
endfunction()

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/long.txt" long REGEX "^[^#]")
scree_set_where("${tests}" "${long}" LABELS long)

# Ranks that wait for each other crawl when they share their cores with another test, so tests that
# take many steps on several ranks get two cores. Those that mostly start and stop do not need them.
set(parallel
  *Ranks*/3 Ranks. StopOnRanks.*/2 *Ranks$ *RanksDiffer CrowdOnRanks. GrainsOnRanks. WaterOnRanks.
  SalasStudyOnRanks. StudyOfASlidingTile.Sobol WaterRestart. WaterSolve. Example.Authume Shipped
  ParaView. BadScript.That*Later Waking.AgreesOnThreeRanks
)
scree_set_where("${tests}" "${parallel}" PROCESSORS 2)
